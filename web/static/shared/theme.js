// Sets data-theme on <html>. Load it as a plain script in <head>, so that a dim room never gets a white flash.
(() => {
  const light = matchMedia("(prefers-color-scheme: light)");

  function chosen() {
    try {
      return JSON.parse(localStorage.getItem("tableumpire")).theme;
    } catch {
      return "auto";
    }
  }

  function apply(theme = chosen()) {
    const isLight = theme === "light" || (theme !== "dark" && light.matches);
    document.documentElement.dataset.theme = isLight ? "light" : "dark";
  }

  light.addListener(() => apply());
  addEventListener("themechosen", (event) => apply(event.detail));
  apply();
})();
