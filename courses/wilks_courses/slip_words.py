"""What each common mistake is called, and what a student is told of it. No feedback holds a number or a direction."""

from typing import NamedTuple


class Slip(NamedTuple):
    label: str
    feedback: str


SLIPS = {
    "sign": Slip(
        "The wrong sign",
        "Check the sign. Optimisers minimise the negative log-likelihood, which is not the log-likelihood.",
    ),
    "factor_two": Slip(
        "A factor of 2 missed", "Check the factor 2. Deviances and information criteria use twice the log-likelihood."
    ),
    "miscounted_k": Slip(
        "Parameters miscounted",
        "Count the parameters again. Every estimated one counts, a variance or a dispersion too.",
    ),
    "wald_for_profile": Slip(
        "A Wald limit for a profile limit",
        "This looks like a Wald limit, from the standard error. Use the method that is asked for.",
    ),
    "profile_for_wald": Slip(
        "A profile limit for a Wald limit",
        "This looks like a profile limit. The question asks for the Wald one, from the standard error.",
    ),
    "other_lambda": Slip(
        "The other choice of lambda",
        "This belongs to the other choice of penalty. `lambda_min` and `lambda_1se` are not the same.",
    ),
    "other_criterion": Slip(
        "Another criterion", "This looks like another information criterion. Check which one is asked for."
    ),
    "other_row": Slip(
        "Another model or coefficient",
        "This looks like the value for another model or coefficient. Check which one is asked for.",
    ),
    "scale": Slip(
        "A log for the value, or the reverse",
        "Check the scale. This looks like a log where the value is asked for, or the reverse.",
    ),
    "unadjusted": Slip(
        "An unadjusted p-value", "This looks like the p-value of one contrast alone. Adjust it for all that are made."
    ),
    "variance": Slip("A variance for a standard error", "This looks like a variance. Take its square root."),
    "jacobian": Slip(
        "The Jacobian left out",
        "The response is transformed, so its likelihood needs the Jacobian before models can be compared.",
    ),
    "boundary": Slip(
        "A plain chi-square on a boundary",
        "The smaller model lies on a boundary of the larger, where the plain chi-square does not apply.",
    ),
}
