"""Record the comparison of full-text search and embeddings that lesson 08 shows. Needs the extra `embeddings`."""

import json
from pathlib import Path

from course_lib.search_comparison import compare

if __name__ == "__main__":
    text = json.dumps({"command": "python scripts/compare_search.py"} | compare(), ensure_ascii=False, indent=1)
    path = Path(__file__).parent.parent / "course_lib/recordings/search_comparison.json"
    path.write_text(text + "\n", encoding="utf-8", newline="\n")
