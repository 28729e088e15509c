import { post } from "../shared/api.js";

const form = document.querySelector("form");
const problem = document.getElementById("problem");

document.getElementById("stale").hidden = !new URLSearchParams(location.search).has("stale");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const { page } = await post("/pair", { code: form.elements.code.value });
    location.replace(page);
  } catch ({ message }) {
    problem.textContent = message;
    problem.hidden = false;
    form.elements.code.select();
  }
});
