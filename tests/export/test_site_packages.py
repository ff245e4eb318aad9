"""The site's npm packages, from a registry on a loopback port."""

import pytest
from static_site import served

from course_lib.errors import CourseError
from course_lib.export.site import packages


def test_only_the_pinned_file_is_taken_and_it_is_fetched_once(tmp_path, monkeypatch):
    file = tmp_path / "registry/toy/-/toy-1.tgz"
    file.parent.mkdir(parents=True)
    file.write_bytes(b"other")
    pin = packages._integrity(b"pinned")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with served(tmp_path / "registry") as url:
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", f"{url}/")
        for version, cause in (("1", "not the pinned file"), ("2", "HTTP 404")):
            with pytest.raises(CourseError, match=cause):
                packages._archive("toy", version, pin)
        file.write_bytes(b"pinned")
        packages._archive("toy", "1", pin)
    assert packages._archive("toy", "1", pin).read_bytes() == b"pinned"
