"""The forge's state machine."""

from enum import StrEnum


class State(StrEnum):
    BRIEF = "Brief"
    BLUEPRINT = "Blueprint"
    RENDER = "Render"
    VALIDATE = "Validate"
    TEST = "Test"
    DIAGNOSE = "Diagnose"
    VERDICT = "Verdict"
    READY = "Ready"
    PROMOTED = "Promoted"
    ABANDONED = "Abandoned"
    # Only the original stores this: here a failure keeps its state, so that the session resumes.
    FAILED = "Failed"


class Trigger(StrEnum):
    BRIEF_SUBMITTED = "BriefSubmitted"
    BLUEPRINT_SUBMITTED = "BlueprintSubmitted"
    RENDERED = "Rendered"
    VALIDATED = "Validated"
    REPAIR_NEEDED = "RepairNeeded"
    TEST_COMPLETED = "TestCompleted"
    TRIAL_SKIPPED = "TrialSkipped"
    BLUEPRINT_EDITED = "BlueprintEdited"
    DIAGNOSED = "Diagnosed"
    ACCEPTED = "Accepted"
    REFINE_REQUESTED = "RefineRequested"
    RETRY_REQUESTED = "RetryRequested"
    ABANDON = "Abandon"
    PROMOTE = "Promote"
    REOPEN = "Reopen"
    REBUILT = "Rebuilt"
    RESTARTED = "Restarted"
    BEST_RESTORED = "BestRestored"
    TRIAL_RESTORED = "TrialRestored"
    RETRY_CANCELLED = "RetryCancelled"
    RECIPE_CONFIRMED = "RecipeConfirmed"
    CRITERIA_CHANGED = "CriteriaChanged"
    BRIEF_CHANGED = "BriefChanged"


S, T = State, Trigger

# A session rests in these, and its status is the state's own name.
RESTING = (S.READY, S.PROMOTED, S.ABANDONED)
_AFTER_BRIEF = (S.BLUEPRINT, S.RENDER, S.VALIDATE, S.TEST, S.DIAGNOSE, S.VERDICT, *RESTING)

TABLE: dict[tuple[State, Trigger], State] = {
    (S.BRIEF, T.BRIEF_SUBMITTED): S.BLUEPRINT,
    (S.BLUEPRINT, T.BLUEPRINT_SUBMITTED): S.RENDER,
    (S.RENDER, T.RENDERED): S.VALIDATE,
    (S.VALIDATE, T.VALIDATED): S.TEST,
    (S.VALIDATE, T.REPAIR_NEEDED): S.BLUEPRINT,
    (S.TEST, T.TEST_COMPLETED): S.DIAGNOSE,
    (S.TEST, T.TRIAL_SKIPPED): S.READY,
    (S.DIAGNOSE, T.DIAGNOSED): S.VERDICT,
    (S.VERDICT, T.ACCEPTED): S.READY,
    (S.VERDICT, T.RETRY_REQUESTED): S.TEST,
    (S.VERDICT, T.ABANDON): S.ABANDONED,
    (S.READY, T.PROMOTE): S.PROMOTED,
    (S.PROMOTED, T.PROMOTE): S.PROMOTED,
    (S.FAILED, T.RESTARTED): S.BRIEF,
    (S.VERDICT, T.RECIPE_CONFIRMED): S.VERDICT,
    **{(state, T.RETRY_CANCELLED): S.VERDICT for state in (S.TEST, S.DIAGNOSE)},
    **{(state, T.CRITERIA_CHANGED): S.VERDICT for state in (S.VERDICT, *RESTING)},
    **{(state, T.BLUEPRINT_EDITED): S.RENDER for state in _AFTER_BRIEF},
    **{(state, T.BRIEF_CHANGED): S.BLUEPRINT for state in _AFTER_BRIEF},
    **{(state, T.REFINE_REQUESTED): S.BLUEPRINT for state in _AFTER_BRIEF},
    **{(state, T.TRIAL_RESTORED): S.VERDICT for state in _AFTER_BRIEF},
    **{(state, T.REOPEN): S.VERDICT for state in RESTING},
    **{(state, T.BEST_RESTORED): S.VERDICT for state in (S.BLUEPRINT, S.TEST, S.DIAGNOSE, S.VERDICT)},
    # A crew that came from outside the cycle, by import or by hand, waits at the pause before its trial.
    **{(state, T.REBUILT): S.TEST for state in State},
}
