"""What a saved notebook holds."""

import asyncio

import nbformat
from jupyter_server.services.contents.filemanager import FileContentsManager

from course_lib.student import first_answers, lab, saving


def test_a_saved_notebook_has_the_first_answers_and_no_dead_widget(tmp_path):
    (tmp_path / ".course").mkdir()
    first_answers.note(tmp_path, "01", "quiz-1", "a", right=False)
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "gone"}, "text/plain": "still"}
    outputs = [nbformat.v4.new_output("display_data", view), nbformat.v4.new_output("stream", text="hi")]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("", outputs=outputs)])
    manager = FileContentsManager(root_dir=str(tmp_path))
    manager.register_pre_save_hook(saving.before_save)
    manager.notary.data_dir, manager.notary.db_file = str(tmp_path), ":memory:"
    manager.save({"type": "notebook", "content": notebook}, "/mine.ipynb")
    manager.save({"type": "file", "format": "text", "content": "x"}, "notes.txt")
    saved = nbformat.read(tmp_path / "mine.ipynb", 4)
    assert saved.cells[0].outputs[0].data == {"text/plain": "still"}
    assert saved.metadata.course_answers == {"01": {"quiz-1": {"answer": "a", "right": False}}}


def test_a_widget_that_another_editor_saved_opens_as_its_still(tmp_path):
    view = {"application/vnd.jupyter.widget-view+json": {"model_id": "gone"}, "text/plain": "still"}
    cell = nbformat.v4.new_code_cell("", outputs=[nbformat.v4.new_output("display_data", view)])
    nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "old.ipynb")
    manager = lab.CourseFiles(root_dir=str(tmp_path))
    manager.notary.data_dir, manager.notary.db_file = str(tmp_path), ":memory:"
    assert asyncio.run(manager.get("old.ipynb"))["content"].cells[0].outputs[0].data == {"text/plain": "still"}
