# %% [markdown] id="statement" minutes=8
# ## Stay in your folder
#
# An agent may write files in its own folder and nowhere else. The hook that guards it needs one test: `inside_folder(folder, path)`, which returns `True` if `path` really leads to `folder` or to something inside it, and `False` otherwise.
#
# - Both are strings. `path` is the model's: it may be absolute, or relative **to `folder`**, and may hold `..`, which means "one folder up".
# - The file need not exist yet.
# - Either string may pass through a symbolic link, a name that stands for another place on the disk. What counts is where you end up.
#
# <details><summary>New to <code>Path</code>?</summary>
#
# `Path(a) / b` joins two paths; if `b` is absolute, the result is just `b`. `p.resolve()` gives the absolute path that `p` leads to, past every `..` and link. `p.parents` lists the folders above `p`, and `p.is_relative_to(q)` says whether `p` begins with all the parts of `q`. Those two compare names, and never look at the disk.
#
# </details>
#
# [In the lesson](lesson:14_hooks#library-intro)

# %% id="starter"
def inside_folder(folder, path):
    ...  # your code

# %% id="solution"
def inside_folder(folder, path):
    home = Path(folder).resolve()
    target = (home / path).resolve()
    return target.is_relative_to(home)

# %% id="try"
# the first two should be True, and the others False
for path in ("notes.txt", "drafts/../notes.txt", "../keys.txt", "../work-old/notes.txt"):
    print(path, inside_folder("/shop/work", path))

# %% [markdown] id="hints"
# - Don't judge the text of the path. First find the place that it leads to.
# - Join the folder and the path with /, and let resolve() follow every .. and every link. The folder needs the same treatment.
# - As text, /shop/work-old begins with /shop/work. Compare whole parts of the paths: look at is_relative_to or parents.
