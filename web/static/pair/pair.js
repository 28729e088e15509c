import { post } from "../shared/api.js";

const form = document.querySelector("form");
const problem = document.getElementById("problem");

document.getElementById("stale").hidden = !new URLSearchParams(location.search).has("stale");

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    await post("/pair", { code: form.elements.code.value });
    location.replace("/");
  } catch ({ message }) {
    problem.textContent = message;
    problem.hidden = false;
    form.elements.code.select();
  }
});
