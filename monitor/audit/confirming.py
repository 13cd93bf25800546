"""How far a scan relies on kept facts."""

from typing import Literal

# Which kept facts may be used: those of settled directories, only those of tables with no finding, or none.
Trust = Literal["settled", "healthy", "nothing"]
