from stories.models.curation import Recommender, Rule, Theme
from stories.models.kept import Chapter, KeptStory
from stories.models.paths import ReadingPath
from stories.models.reading import Step, Story

__all__ = ["Chapter", "KeptStory", "ReadingPath", "Recommender", "Rule", "Step", "Story", "Theme"]
