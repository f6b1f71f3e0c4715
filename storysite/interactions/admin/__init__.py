from storysite.interactions.admin import experiments, log, reports

__all__ = ["experiments", "log", "reports"]
