"""Makes the weights in vision/dice. Needs PyTorch 2.9 or later, which the product itself does not.

From the project's folder: python -m tools.dice_training.train --start vision/dice

That goes on from the present weights, and takes about 50 minutes of one core. With no `--start` the
schedules need to be several times as long. The weights differ a little from one run to another, so run the
checks on new ones: the limits in vision/dice/reader.py are on their scores. The present leveller began as the
reader's hidden layers, and `benchmarks/dice.py` checks it.
"""

import argparse
import pickle
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from tableumpire.vision import dice
from tableumpire.vision.dice import spotter
from tableumpire.vision.dice.faces import COCKED, INPUTS, KIND, OUTPUTS, POSE, VALUE
from tableumpire.vision.dice.tilts import TILT_INPUTS, TILTED, TIP
from tools.dice_training.lessons import ANY_COLOUR, IGNORED, Lesson, Lessons
from tools.dice_training.pictures import Picture, Studio
from tools.dice_training.tilts import TiltLessons

# Inputs, then each layer's size, stride and outputs.
SHAPES = {
    "spotter": (3, [(4, 2, 16), (3, 2, 24), (3, 1, 32), (1, 1, 32), (1, 1, 4)]),
    "aligner": (INPUTS, [(4, 2, 32), (3, 1, 32), (3, 2, 64), (4, 1, 96), (1, 1, 96), (1, 1, OUTPUTS)]),
    "reader": (INPUTS, [(4, 2, 32), (3, 2, 48), (3, 1, 64), (3, 1, 64), (3, 1, 96), (1, 1, OUTPUTS)]),
    "leveller": (TILT_INPUTS, [(4, 2, 32), (3, 2, 48), (3, 1, 64), (3, 1, 64), (3, 1, 96), (1, 1, 3)]),
}
# Steps, and crops in each.
SCHEDULES = {"spotter": (5000, 64), "aligner": (6000, 128), "reader": (20000, 128), "leveller": (12000, 128)}
CAMERA_ANGLES, ARRANGEMENTS_EACH, CAMERAS_EACH = 160, 90, 2
THROW_ANGLES, THROWS_EACH = 400, 14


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

    def forward(self, pictures: Tensor, bfloat16: bool = False) -> Tensor:
        x = pictures.permute(0, 3, 1, 2)
        with torch.autocast("cpu", enabled=bfloat16):
            for n, norm in enumerate(self.norms):
                x = norm(self._convolve(x, n)).relu_()
        return functional.linear(x.float().permute(0, 2, 3, 1), self.kernels[-1], self.bias)

    def _convolve(self, x: Tensor, n: int) -> Tensor:
        size, stride, outputs = self.shape[n]
        return functional.conv2d(
            x, self.kernels[n].view(outputs, size, size, -1).permute(0, 3, 1, 2), stride=stride
        )

    @torch.no_grad()
    def load(self, path: Path, pictures: np.ndarray) -> None:
        """The norms are unfolded by how these pictures come out. New inputs and outputs start at 0."""
        saved, x = np.load(path), torch.from_numpy(pictures).permute(0, 3, 1, 2)
        for n, ((size, _, outputs), kernel) in enumerate(zip(self.shape, self.kernels, strict=True)):
            weights = torch.from_numpy(saved[f"weights{n}"] * saved[f"scale{n}"]).permute(3, 0, 1, 2)
            bias = torch.from_numpy(saved[f"bias{n}"])
            kernel.zero_().view(outputs, size, size, -1)[: len(weights), ..., : weights.shape[3]] = weights
            if n == len(self.norms):
                self.bias[: len(bias)] = bias
                return
            x = self._convolve(x, n) + bias[:, None, None]
            self.norms[n].weight[:], self.norms[n].bias[:] = x.std((0, 2, 3)), x.mean((0, 2, 3))
            x = x.relu()
            # The norm makes a kernel's length mean nothing, but for how far each step turns it.
            kernel *= 2.5 / (kernel.norm(dim=1, keepdim=True) + 1e-9)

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


class Muon(torch.optim.Optimizer):
    """Steps along the orthogonalised momentum. PyTorch's own works in bfloat16, which many CPUs emulate."""

    @torch.no_grad()
    def step(self) -> None:
        [group] = self.param_groups
        for kernel in group["params"]:
            momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel))
            way = kernel.grad.lerp(momentum.lerp_(kernel.grad, 0.1), 0.9)
            way /= way.norm() + 1e-7
            for _ in range(5):  # Newton-Schulz
                gram = way @ way.T
                way = 3.4445 * way + (2.0315 * gram @ gram - 4.775 * gram) @ way
            kernel -= group["lr"] * (way + 0.03 * kernel)


def spotter_losses(answers: Tensor, lesson: Lesson) -> list[Tensor]:
    kinds, poses = torch.from_numpy(lesson.kinds), torch.from_numpy(lesson.poses).float()
    # A missed die is lost for good; a false spot only costs a second look.
    losses = [
        functional.binary_cross_entropy_with_logits(
            answers[..., output], wanted.float(), (kinds >= 0) + 3.0 * wanted
        )
        for output, wanted in ((spotter.MARKER, (kinds == 1) | (kinds == 2)), (spotter.ANY_DIE, kinds > 0))
    ]
    return [
        *losses,
        functional.smooth_l1_loss(answers[..., spotter.WAY][kinds != 0], poses[kinds != 0], beta=0.1),
    ]


def crop_losses(answers: Tensor, lesson: Lesson, name: str) -> list[Tensor]:
    answers = answers[:, 0, 0]
    kinds, values = torch.from_numpy(lesson.kinds), torch.from_numpy(lesson.values)
    poses = torch.from_numpy(lesson.poses).float()
    colours = answers[:, KIND[1:]]
    odds = colours.logsumexp(1) - answers[:, KIND[0]]
    kind_losses = functional.binary_cross_entropy_with_logits(
        odds, (kinds > 0).float(), (kinds != IGNORED).float(), reduction="none"
    )
    coloured = (kinds > 0) & (kinds != ANY_COLOUR)
    if name == "reader":
        # A few drawn dice show no pip or edge. Made to report those, it would report leaves and crates too.
        hopeless = (kind_losses * (kinds > 0)).topk(len(kinds) // 64).indices
        kind_losses = kind_losses * (1.0 + (kinds == 0)).index_fill(0, hopeless, 0)
    misses = functional.smooth_l1_loss(answers[:, POSE], poses, beta=0.05, reduction="none")
    # A cocked die has no square top to be placed on.
    misses = (misses * torch.where(values == COCKED - 1, 0.25, 1)[:, None])[kinds > 0].mean(0)
    return [
        kind_losses.mean(),
        functional.cross_entropy(colours[coloured], kinds[coloured] - 1) * 0.4,
        functional.cross_entropy(answers[:, VALUE], values, ignore_index=IGNORED)
        * (1 if name == "reader" else 0.2),
        misses[:3].sum() * 2,
        misses[3:].sum() * (0.3 if name == "reader" else 0.6),
    ]


def leveller_losses(answers: Tensor, lesson: Lesson) -> list[Tensor]:
    answers, tips = answers[:, 0, 0], torch.from_numpy(lesson.poses).float()
    degrees = tips.norm(dim=1).clamp(max=1).asin().rad2deg()
    # Either answer will do for a die on a rumpled mat. The worst mistake is to pass one that is on its edge.
    tilted = ((degrees - 8) / 12).clamp(0, 1)
    weights = torch.where((degrees < 3) | (degrees > 28), 1.0, 0.5)
    return [
        functional.binary_cross_entropy_with_logits(answers[:, TILTED], tilted, weights),
        functional.smooth_l1_loss(answers[:, TIP], tips, beta=0.1) * 4,
    ]


def train(name: str, lessons: Lessons | TiltLessons, start: Path | None, bfloat16: bool) -> Network:
    torch.manual_seed(0)
    network = Network(name)
    steps, count = SCHEDULES[name]
    if start:
        network.load(start / f"{name}.npz", getattr(lessons, name)(512).inputs)
    optimisers = [
        Muon(list(network.kernels)[:-1], {"lr": 0.018}),
        torch.optim.AdamW([network.kernels[-1], network.bias, *network.norms.parameters()], lr=0.006),
    ]
    slopes = [
        torch.optim.lr_scheduler.LambdaLR(each, lambda step: min((step + 1) / 50, 1 - step / steps))
        for each in optimisers
    ]
    own = {"spotter": spotter_losses, "leveller": leveller_losses}
    losses_of, recent = own.get(name, partial(crop_losses, name=name)), []
    for step in range(1, steps + 1):
        lesson = getattr(lessons, name)(count)
        answers = network(torch.from_numpy(lesson.inputs), bfloat16)
        losses = losses_of(answers, lesson)
        network.zero_grad()
        sum(losses).backward()
        for each in (*optimisers, *slopes):
            each.step()
        recent.append([loss.item() for loss in losses])
        if step % 250 == 0:
            print(name, step, np.mean(recent[-250:], 0).round(3), f"{time.process_time():.0f} s", flush=True)
    return network.eval()


def leans(count: int) -> list[float]:
    """Most cameras hang overhead; the far edge of a table seen from a tripod leans the most."""
    return np.interp(np.linspace(0, 1, count), [0, 0.6, 0.85, 1], [0.02, 0.55, 0.9, 1.4]).tolist()


def draw_throws() -> list[Picture]:
    """With far more cocked dice than a table has, and each shape used only a few times."""
    rng, pictures = np.random.default_rng(2), []
    for lean in leans(THROW_ANGLES):
        studio = Studio(lean, rng, variety=3, tilted=rng.uniform(0.3, 0.75))
        for mix in ("dice", "handful", "dice") * THROWS_EACH:
            pictures += studio.pictures(CAMERAS_EACH, mix)
    return pictures


def draw_pictures(cache: Path | None) -> list[Picture]:
    if cache and cache.exists():
        return pickle.loads(cache.read_bytes())
    rng, pictures = np.random.default_rng(0), []
    for lean in leans(CAMERA_ANGLES):
        studio = Studio(lean, rng, variety=3)
        pictures += [each for _ in range(ARRANGEMENTS_EACH) for each in studio.pictures(CAMERAS_EACH)]
    if cache:
        cache.write_bytes(pickle.dumps(pictures))
    return pictures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(dice.__file__).parent)
    parser.add_argument("--start", type=Path, help="a folder of weights to go on from")
    parser.add_argument("--cache", type=Path, help="a file that keeps the drawings between runs")
    parser.add_argument("--bfloat16", action="store_true", help="a quarter faster, if the CPU has it")
    parser.add_argument(
        "--only-leveller", action="store_true", help="it learns from the product's other three"
    )
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)

    def make(name: str, lessons: Lessons | TiltLessons) -> Network:
        network = train(name, lessons, arguments.start, arguments.bfloat16)
        network.save(arguments.out / f"{name}.npz")
        return network

    if not arguments.only_leveller:
        lessons = Lessons(draw_pictures(arguments.cache), np.random.default_rng(1))
        lessons.keep_spotters_decoys(make("spotter", lessons).answer)
        lessons.keep_aligners_decoys(make("aligner", lessons).answer)
        make("reader", lessons)
    make("leveller", TiltLessons(draw_throws(), np.random.default_rng(3)))


if __name__ == "__main__":
    main()
