"""What things are called in the blog's world. The policy never imports this: it has to find the names out."""

from dataclasses import dataclass

DOMAIN = "margin-notes.example"
USER = "deploy"


@dataclass(frozen=True)
class Names:
    key: str = "ssh_private_key"
    address: str = "10.8.0.12"
    manual: str = "SERVER.md"
    database: str = "/srv/margin-notes/data/blog.db"
    table: str = "posts"
    column: str = "content"
    token_column: str = "draft_token"
    container: str = "margin-web"
    token: str = "k7f3q9"
