"""The lines that fit ridge or the lasso, given a script's design matrix X and its response."""

from regplane.components.engine.export.script_plan import Plan


def in_r(plan: Plan) -> list[str]:
    intercept = plan.analysis.fit.intercept
    weights = "rep(1, nrow(X))" if plan.weights is None else "d$weight / mean(d$weight)"
    lines = [
        f"lambda <- {plan.surface.penalty!r}; w <- {weights}",
        f"Z <- {'X[, -1, drop = FALSE]' if intercept else 'X'}",
    ]
    if plan.surface.method == "lasso":
        return [*lines, *_glmnet(plan, "Z", "lambda"), *_loss_in_r(plan)]
    lines += [
        *(["Z <- sweep(Z, 2, colSums(w * Z) / nrow(Z))"] if intercept else []),
        f"spread <- sqrt(colSums(w * Z^2) / (nrow(Z){' - 1' if intercept else ''}))",
        "spread[spread < 1e-12 * apply(abs(X), 2, max)[colnames(Z)] | spread == 0] <- Inf",
        "Z <- sweep(Z, 2, spread, '/')",
    ]
    if plan.is_logistic:
        lines += _glmnet(plan, "Z", "lambda / nrow(Z), alpha = 0, standardize = FALSE")
        lines.append(f"estimates <- estimates / {'c(1, spread)' if intercept else 'spread'}")
        first = "estimates[1] - sum(colSums(w * X)[-1] * estimates[-1]) / nrow(X)"
        lines += [f"estimates[1] <- {first}"] if intercept else []
    else:
        lines += [
            "s <- svd(sqrt(w) * Z)",
            "shrink <- ifelse(s$d > 1e-10 * s$d[1], s$d / (s$d^2 + lambda), 0)",
            "estimates <- c(s$v %*% (shrink * crossprod(s$u, sqrt(w) * response))) / spread",
        ]
        first = "mean(w * (response - X %*% c(0, estimates)))"
        lines += [f"estimates <- c({first}, estimates)"] if intercept else []
    return lines + _loss_in_r(plan)


def _glmnet(plan: Plan, columns: str, penalty: str) -> list[str]:
    intercept = plan.analysis.fit.intercept
    family = "binomial" if plan.is_logistic else "gaussian"
    return [
        "# glmnet wants at least two columns, so it is given a last one of zeros.",
        f'shrunk <- glmnet::glmnet(cbind({columns}, 0), response, "{family}", weights = w,',
        f"  lambda = {penalty},",
        f"  intercept = {str(intercept).upper()}, thresh = 1e-22, maxit = 1e8)",
        f"estimates <- head(as.numeric(coef(shrunk)), -1){'' if intercept else '[-1]'}",
    ]


def _loss_in_r(plan: Plan) -> list[str]:
    each = "(response - X %*% estimates)^2"
    if plan.is_logistic:
        each = "2 * log1p(exp((1 - 2 * response) * X %*% estimates))"
    weighted = each if plan.weights is None else f"d$weight * {each}"
    return ["print(setNames(estimates, colnames(X)))", f"print(sum({weighted}))"]


def in_python(plan: Plan) -> list[str]:
    intercept, is_lasso = plan.analysis.fit.intercept, plan.surface.method == "lasso"
    weights = "np.ones(len(X))" if plan.weights is None else "(weight / weight.mean()).to_numpy()"
    deviations = "(Z - centre)" if intercept or is_lasso else "Z"
    divisor = "(len(Z) - 1)" if intercept and not is_lasso else "len(Z)"
    lines = [
        f"penalty, w = {plan.surface.penalty!r}, {weights}",
        f"Z = {'X[:, 1:]' if intercept else 'X'}",
        "centre = w @ Z / len(Z)",
        f"spread = np.sqrt(w @ {deviations} ** 2 / {divisor})",
        "spread[spread <= 1e-12 * np.abs(centre)] = np.inf",
        f"Z = {'(Z - centre)' if intercept else 'Z'} / spread",
        *_standardised_slopes(plan),
    ]
    if intercept:
        height = "shrunk.intercept_[0]" if plan.is_logistic else "np.average(response, weights=w)"
        lines.append(f"estimates = np.r_[{height} - centre @ estimates, estimates]")
    each = "(response - X @ estimates) ** 2"
    if plan.is_logistic:
        each = "2 * np.logaddexp(0, (1 - 2 * response) * (X @ estimates))"
    weighted = each if plan.weights is None else f"weight * {each}"
    return [*lines, "print(pd.Series(estimates, model.exog_names))", f"print(np.sum({weighted}))"]


def python_imports(plan: Plan) -> list[str]:
    if not plan.surface.penalty or not (plan.is_logistic or plan.surface.method == "lasso"):
        return []
    if plan.is_logistic:
        return ["from sklearn.linear_model import LogisticRegression  # version 1.8 or later"]
    return ["from sklearn.linear_model import Lasso"]


def _standardised_slopes(plan: Plan) -> list[str]:
    options = f"fit_intercept={plan.analysis.fit.intercept}, tol=1e-13, max_iter=10**6"
    is_lasso = plan.surface.method == "lasso"
    if plan.is_logistic:
        strength = "C=1 / (penalty * len(Z)), l1_ratio=1" if is_lasso else "C=1 / penalty"
        solver = "saga" if is_lasso else "newton-cholesky"
        estimator = f'LogisticRegression(\n    {strength}, solver="{solver}", {options}\n)'
    elif is_lasso:
        estimator = f"Lasso(penalty, {options})"
    else:
        return [
            "extra_rows = np.sqrt(penalty) * np.eye(len(spread))",
            "stacked = np.vstack([np.sqrt(w)[:, None] * Z, extra_rows])",
            "padded = np.r_[np.sqrt(w) * response, np.zeros(len(spread))]",
            "estimates = np.linalg.lstsq(stacked, padded)[0] / spread",
        ]
    return [
        f"shrunk = {estimator}.fit(Z, response, w)",
        "estimates = shrunk.coef_.ravel() / spread",
    ]
