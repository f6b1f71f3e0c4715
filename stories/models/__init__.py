from stories.models.curation import Recommender, Rule, Theme
from stories.models.paths import ReadingPath

__all__ = ["ReadingPath", "Recommender", "Rule", "Theme"]
