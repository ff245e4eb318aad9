"""The course as a static site, whose exercises run in the browser. See docs/site.md."""
