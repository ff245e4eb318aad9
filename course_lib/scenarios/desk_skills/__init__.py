from .world import questions, skills_folder

__all__ = ["questions", "skills_folder"]
