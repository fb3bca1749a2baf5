"""What a value depends on beside its words: when they were said, and where."""

from datetime import date, datetime, time
from typing import Literal, NamedTuple

from embrace_core.errors import UserError

Now = date | str


class Setting(NamedTuple):
    """With `looks_back`, "Friday" is the last one. `order` is that of "3/5", and "" where both are usual."""

    now: datetime
    looks_back: bool
    region: str
    order: Literal["day_first", "month_first", ""]
    decimal_mark: str

    @property
    def today(self) -> date:
        return self.now.date()


def moment_of(now: Now | None) -> datetime:
    """To the minute, as the speaker's clock shows it. A date stands for its start, and None for this moment."""
    try:
        moment = datetime.fromisoformat(now) if isinstance(now, str) else now
    except ValueError:
        raise UserError(f'"{str(now)[:60]}" is not a date.\n  Write it as 2025-03-31 or 2025-03-31T08:30.') from None
    if moment is None:
        moment = datetime.now()
    if not isinstance(moment, date):
        raise UserError(f'"now" must be a date, not {type(now).__name__}.\n  Write it as "2025-03-31T08:30".')
    if isinstance(moment, datetime):
        return moment.replace(second=0, microsecond=0, tzinfo=None)
    return datetime.combine(moment, time())
