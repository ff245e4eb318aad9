"""The general policy: it works from any tools' names, descriptions and schemas, or says why it can't."""

from .policy import respond as respond
