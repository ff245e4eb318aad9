// Runs before the page is drawn, so that the chosen theme does not flash.
{
  const root = document.documentElement;
  root.classList.toggle("from-file", location.protocol === "file:");
  try {
    root.style.colorScheme = localStorage.getItem("agent-course/theme") ?? "";
  } catch {
    // The browser keeps nothing, so its own theme stands.
  }
}
