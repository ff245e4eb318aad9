# %% [markdown] id="statement" minutes=10
# ## A chart as a tool's result
#
# A reporting tool returns a caption and the bytes of a file: a chart, a photo or a PDF. Write `picture_result(call_id, caption, data)`, which returns the `tool_result` block for that call. Its `content` is a list of a text block with the caption, and then a block with the file. An empty caption gets no block, since the API rejects empty text.
#
# There is no file name, so go by the first bytes:
#
# | `data` starts with | block's type | media type |
# |---|---|---|
# | `b"\x89PNG"` | `image` | `image/png` |
# | `b"\xff\xd8\xff"` | `image` | `image/jpeg` |
# | `b"%PDF-"` | `document` | `application/pdf` |
#
# For any other file, return a result with `"is_error": True` and a text that says what is wrong. The module `base64` is already imported.
#
# [In the lesson](lesson:21_api_features#pictures-intro)

# %% id="starter"
def picture_result(call_id, caption, data):
    ...  # your code

# %% id="solution"
def picture_result(call_id, caption, data):
    kinds = {
        b"\x89PNG": ("image", "image/png"),
        b"\xff\xd8\xff": ("image", "image/jpeg"),
        b"%PDF-": ("document", "application/pdf"),
    }
    result = {"type": "tool_result", "tool_use_id": call_id}
    for start, (kind, media_type) in kinds.items():
        if data.startswith(start):
            source = {"type": "base64", "media_type": media_type, "data": base64.b64encode(data).decode()}
            words = [{"type": "text", "text": caption}] if caption else []
            return result | {"content": [*words, {"type": kind, "source": source}]}
    return result | {"is_error": True, "content": _("The file is not a PNG, a JPEG or a PDF.")}

# %% id="try"
chart = base64.b64decode("iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg==")
print(picture_result("toolu_1", _("Sales by day"), chart))  # a PNG of one pixel
print(picture_result("toolu_2", "", b"%PDF-1.7 ..."))
print(picture_result("toolu_3", _("Sales by day"), b"PK\x03\x04 ..."))  # a zip archive

# %% [markdown] id="hints"
# - A request is JSON, which has no bytes. `str(data)` is text, but it is only Python's way of printing them.
# - An `image` block and a `document` block have the same form: a `type`, and a `source` that holds `"type": "base64"`, `media_type` and `data`.
# - `base64.b64encode(data)` returns bytes again, and `.decode()` makes a string of them. Bytes have `startswith`, as strings do.
