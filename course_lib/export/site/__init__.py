"""The course as a static site, whose exercises run in the browser. See docs/instructors/site.md."""
