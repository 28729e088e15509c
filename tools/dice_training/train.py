"""Makes the weights in vision/dice. Needs PyTorch 2.9 or later, which the product itself does not.

From the project's folder: python -m tools.dice_training.train

It takes about 25 minutes of one core. The weights differ a little from one run to another, so
run the checks on new ones: the limits in vision/dice/reader.py are on their scores.
"""

import argparse
import pickle
import time
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tableumpire.vision import dice
from tableumpire.vision.dice.faces import KIND, POSE, VALUE
from tools.dice_training.lessons import IGNORED, Lesson, Lessons
from tools.dice_training.pictures import Picture, Studio

# Inputs, then each layer's size, stride and outputs.
SHAPES = {
    "spotter": (3, [(4, 2, 16), (3, 2, 24), (3, 1, 32), (1, 1, 32), (1, 1, 3)]),
    "aligner": (6, [(4, 2, 32), (3, 1, 32), (3, 2, 64), (4, 1, 96), (1, 1, 96), (1, 1, POSE.stop)]),
    "reader": (6, [(4, 2, 32), (3, 2, 48), (3, 1, 64), (3, 1, 64), (3, 1, 96), (1, 1, POSE.stop)]),
}
# Steps, and crops in each.
SCHEDULES = {"spotter": (4000, 96), "aligner": (6000, 192), "reader": (16000, 192)}
CAMERA_ANGLES, PICTURES_EACH = 64, 480


class Network(nn.Module):
    """Kernels are kept as matrices, which is what Muon optimises and what the product multiplies by."""

    def __init__(self, name: str) -> None:
        super().__init__()
        inputs, self.shape = SHAPES[name]
        self.kernels, self.norms = nn.ParameterList(), nn.ModuleList()
        for size, _, outputs in self.shape:
            self.kernels.append(torch.randn(outputs, size * size * inputs) / (size * inputs**0.5))
            self.norms.append(nn.BatchNorm2d(outputs))
            inputs = outputs
        del self.norms[-1]
        self.kernels[-1].data *= 0.1
        self.bias = nn.Parameter(torch.zeros(inputs))

    def forward(self, pictures: Tensor) -> Tensor:
        x = pictures.permute(0, 3, 1, 2)
        with torch.autocast("cpu", torch.bfloat16):
            for (size, stride, outputs), kernel, norm in zip(
                self.shape, self.kernels, self.norms, strict=False
            ):
                square = kernel.view(outputs, size, size, -1).permute(0, 3, 1, 2)
                x = norm(functional.conv2d(x, square, stride=stride)).relu_()
        return functional.linear(x.permute(0, 2, 3, 1).float(), self.kernels[-1], self.bias)

    @torch.no_grad()
    def answer(self, pictures: np.ndarray) -> np.ndarray:
        return self(torch.from_numpy(pictures)).numpy()

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """With the norms folded in, and a byte for each weight."""
        gains = [norm.weight / (norm.running_var + norm.eps).sqrt() for norm in self.norms]
        biases = [norm.bias - norm.running_mean * gain for norm, gain in zip(self.norms, gains, strict=True)]
        saved = {"strides": np.array([stride for _, stride, _ in self.shape])}
        layers = zip(self.shape, self.kernels, [*gains, 1], [*biases, self.bias], strict=True)
        for n, ((size, _, outputs), kernel, gain, bias) in enumerate(layers):
            step = kernel.abs().amax(1) / 127
            saved[f"weights{n}"] = (kernel.T / step).round().char().reshape(size, size, -1, outputs).numpy()
            saved[f"scale{n}"], saved[f"bias{n}"] = (step * gain).numpy(), bias.detach().numpy()
        np.savez_compressed(path, **saved)


def spotter_losses(answers: Tensor, lesson: Lesson) -> list[Tensor]:
    kinds, poses = torch.from_numpy(lesson.kinds), torch.from_numpy(lesson.poses).float()
    # A missed die is lost for good; a false spot only costs a second look.
    weights = (kinds == 0) + 4.0 * (kinds == 1)
    odds = functional.binary_cross_entropy_with_logits(answers[..., 0], (kinds == 1).float(), weights)
    return [odds, functional.smooth_l1_loss(answers[..., 1:][kinds != 0], poses[kinds != 0], beta=0.1)]


def crop_losses(answers: Tensor, lesson: Lesson, name: str) -> list[Tensor]:
    answers = answers[:, 0, 0]
    kinds, values = torch.from_numpy(lesson.kinds), torch.from_numpy(lesson.values)
    poses = torch.from_numpy(lesson.poses).float()
    kind_losses = functional.cross_entropy(answers[:, KIND], kinds, ignore_index=IGNORED, reduction="none")
    if name == "reader":
        # A few drawn dice show no pip or edge. Made to report those, it would report leaves and crates too.
        hopeless = (kind_losses * (kinds > 0)).topk(len(kinds) // 64).indices
        kind_losses = kind_losses * (1.0 + (kinds == 0)).index_fill(0, hopeless, 0)
    misses = functional.smooth_l1_loss(answers[:, POSE], poses, beta=0.05, reduction="none")[kinds > 0].mean(
        0
    )
    return [
        kind_losses.mean(),
        functional.cross_entropy(answers[:, VALUE], values, ignore_index=IGNORED)
        * (1 if name == "reader" else 0.2),
        misses[:3].sum() * 2,
        misses[3:].sum() * (0.3 if name == "reader" else 0.6),
    ]


def train(name: str, lessons: Lessons) -> Network:
    torch.manual_seed(0)
    network = Network(name)
    steps, count = SCHEDULES[name]
    optimisers = [
        torch.optim.Muon(list(network.kernels)[:-1], lr=0.02, weight_decay=0.03, momentum=0.9),
        torch.optim.AdamW([network.kernels[-1], network.bias, *network.norms.parameters()], lr=0.006),
    ]
    slopes = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 50, 1 - step / steps))
        for each in optimisers
    ]
    recent = []
    for step in range(1, steps + 1):
        lesson = getattr(lessons, name)(count)
        answers = network(torch.from_numpy(lesson.inputs))
        losses = spotter_losses(answers, lesson) if name == "spotter" else crop_losses(answers, lesson, name)
        network.zero_grad()
        sum(losses).backward()
        for each in (*optimisers, *slopes):
            each.step()
        recent.append([loss.item() for loss in losses])
        if step % 250 == 0:
            print(name, step, np.mean(recent[-250:], 0).round(3), f"{time.process_time():.0f} s", flush=True)
    return network.eval()


def draw_pictures(cache: Path | None) -> list[Picture]:
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    rng, pictures = np.random.default_rng(0), []
    # Most cameras hang overhead; the far edge of a table seen from a tripod leans the most.
    for lean in np.interp(np.linspace(0, 1, CAMERA_ANGLES), [0, 0.65, 0.85, 1], [0.02, 0.55, 0.85, 1.4]):
        studio = Studio(float(lean), rng)
        pictures += [studio.picture() for _ in range(PICTURES_EACH)]
    if cache:
        cache.write_bytes(pickle.dumps(pictures))
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(dice.__file__).parent)
    parser.add_argument("--cache", type=Path, help="a file that keeps the drawings between runs")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    lessons = Lessons(draw_pictures(arguments.cache), np.random.default_rng(1))
    spotter = train("spotter", lessons)
    lessons.keep_spotters_decoys(spotter.answer)
    aligner = train("aligner", lessons)
    lessons.keep_aligners_decoys(aligner.answer)
    reader = train("reader", lessons)
    for name, network in zip(SHAPES, (spotter, aligner, reader), strict=True):
        network.save(arguments.out / f"{name}.npz")


if __name__ == "__main__":
    main()
