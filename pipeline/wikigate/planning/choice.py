"""Which models plan and judge, if any."""

from dataclasses import dataclass

from wikigate.errors import RefusedError, UsageError, WikigateError
from wikigate.planning.model import OFFLINE, BadReplyError, Model
from wikigate.settings import setting


@dataclass(frozen=True)
class Models:
    """Both are None for the offline planner."""

    planner: Model | None
    judge: Model | None

    @classmethod
    def chosen(cls, name: str | None) -> "Models":
        name = name or setting("WIKIGATE_MODEL")
        if not name:
            raise UsageError(
                "No model is chosen. Set WIKIGATE_MODEL and OPENAI_API_KEY (or OPENAI_BASE_URL), "
                f"or pass `--model {OFFLINE}` to file key sentences word for word without one."
            )
        if name.casefold() == OFFLINE:
            return cls(None, None)
        return cls(Model.named(name), Model.named(setting("WIKIGATE_JUDGE_MODEL") or name))

    @classmethod
    def if_configured(cls, name: str | None) -> "Models":
        has_endpoint = setting("OPENAI_API_KEY") or setting("OPENAI_BASE_URL")
        return cls.chosen(name or (has_endpoint and setting("WIKIGATE_MODEL")) or OFFLINE)

    @property
    def names(self) -> dict[str, str]:
        planner = self.planner.name if self.planner else OFFLINE
        return {"model": planner, "judge": self.judge.name if self.judge else ""}


def empty_plan_error(models: Models) -> WikigateError:
    """An empty plan would mark the source as done with nothing filed."""
    if models.planner is None:
        return RefusedError(
            "The offline planner found no sentence to file. Use a model with --model."
        )
    return BadReplyError(
        f"{models.planner.name} proposed no claims. Try again, choose another model with "
        "--model, or exclude the source in the contract."
    )
