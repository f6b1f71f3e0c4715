"""Words too general to say what a text is about."""

_JAPANESE = """
これ それ あれ どれ ここ そこ あそこ どこ こと もの ため ところ とき よう ほう わけ はず つもり まま うち ほか
あと なか たち ごと とおり くらい すべて ほとんど いずれ それぞれ ひとつ たくさん いろいろ ら など さん
事 物 為 時 所 方 他 中 上 下 前 後 間 際 等 頃 年 月 日 今 場合 以上 以下 以外 以前 以降 以後 今回 自分 現在
一部 一方 一つ 多く 全て 当時 同年 同様 通り 感じ
"""

_ENGLISH = """
a about above across after again against ago all almost along already also although always am among an and
another any anyone anything are aren around as at be became because become becomes been before being below
between both but by came can cannot come comes could couldn did didn do does doesn doing don done down
during each either else enough etc even ever every few for from further get gets go goes got had hadn has
hasn have haven having he her here hers herself him himself his how however i if in into is isn it its
itself just least less let like ll made make makes many may me might more most much must my myself near
neither never no nor not nothing now of off often on once one ones only onto or other others our ours
ourselves out over own per perhaps quite rather re really said same say says several shall she should
shouldn since so some something sometimes still such than that the their theirs them themselves then there
therefore these they thing things this those though three through throughout thus to together too toward
towards two under until up upon us use used uses using usually ve very via was wasn we well were weren what
whatever when where whereas whether which while who whom whose why will with within without would wouldn yet
you your yours yourself
"""

GENERAL_WORDS = frozenset((_JAPANESE + _ENGLISH).split())
