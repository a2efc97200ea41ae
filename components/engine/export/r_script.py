"""An R script that reproduces the fit on the screen."""

from regplane.components.engine.analysis import Analysis
from regplane.components.engine.export.dialects import R
from regplane.components.engine.export.results import FILENAME
from regplane.components.engine.export.script_plan import Entry, Plan

# lm drops a column when less than 10⁻⁷ of it is left after the earlier ones.
MAX_CONDITION = 1e6


def r_script(analysis: Analysis) -> str:
    plan = Plan(analysis, R)
    lines = _data(plan)
    for entry in plan.scaled:
        name = entry.name
        lines.append(f"{name}_mean <- mean(d${name}); {name}_sd <- sd(d${name})")
    return "\n".join([*lines, "", *_fit(plan)]) + "\n"


def _data(plan: Plan) -> list[str]:
    analysis = plan.analysis
    # The simulation's own statements give neither factors nor a computed response.
    is_as_drawn = analysis.table is analysis.resolved.table and not analysis.regression.dropped
    if analysis.source.r_code and is_as_drawn:
        return analysis.source.r_code(analysis.link).splitlines()
    lines = [
        f"# Download {FILENAME} from Share first.",
        f'raw <- read.csv("{FILENAME}", header = FALSE, skip = 1, encoding = "UTF-8",',
        '                colClasses = "character", na.strings = "")',
        f'raw <- raw[raw$V{plan.in_fit + 1} == "1", ]  # the rows in the fit',
        "d <- data.frame(row = seq_len(nrow(raw)))",
    ]
    lines += [f"d${e.name} <- {_column(e)}{e.remark}" for e in plan.entries.values()]
    if plan.cluster is not None:
        lines.append(f"d$cluster <- raw$V{plan.cluster + 1}")
    return lines


def _column(entry: Entry) -> str:
    cells = f"raw$V{entry.position + 1}"
    if entry.variable.column.kind == "date":
        padded = f'ifelse(nchar({cells}) > 10, {cells}, paste({cells}, "00:00:00"))'
        return f'as.numeric(as.POSIXct({padded}, tz = "UTC")) / 86400'
    if not entry.variable.categorical:
        return f"as.numeric({cells})"
    if entry.level is not None:
        return f"as.numeric({cells} == {R.quote(entry.levels[0])})"
    return f"factor({cells}, levels = c({', '.join(map(R.quote, entry.levels))}))"


def _fit(plan: Plan) -> list[str]:
    intercept = plan.analysis.fit.intercept
    if plan.surface.method in ("ridge", "by hand"):
        return _without_lm(plan)
    if plan.distance == "perpendicular":
        response, *predictors = map(plan.spelt, plan.entries.values())
        offset = "sum(normal * colMeans(cloud)), " if intercept else ""
        return [
            f"cloud <- with(d, cbind({', '.join([*predictors, response])}))",
            f"normal <- prcomp(cloud, center = {str(intercept).upper()})$rotation[, ncol(cloud)]",
            f"estimates <- c({offset}-head(normal, -1)) / tail(normal, 1)",
            "print(estimates)",
        ]
    # By default lm drops a term that is only nearly dependent.
    tolerance = (
        ", tol = 1e-14"
        if plan.condition > MAX_CONDITION and not plan.analysis.surface.plane
        else ""
    )
    lines = [*plan.remarks, f"fit <- lm({plan.formula()}, data = d{tolerance})"]
    if plan.distance != "vertical":
        return [
            *lines,
            f"# The same plane, solved for {plan.response.name}.",
            f"weights <- append(-coef(fit), 1, after = {plan.along})",
            "estimates <- unname(-head(weights, -1) / tail(weights, 1))",
            "print(estimates)",
        ]
    if plan.cluster is None:
        lines += ["print(summary(fit))", "print(confint(fit))"]
    else:
        lines += [
            'covariance <- sandwich::vcovCL(fit, cluster = d$cluster, type = "HC1")',
            "estimates <- coef(fit); errors <- sqrt(diag(covariance)); t <- estimates / errors",
            "df <- length(unique(d$cluster)) - 1; p <- 2 * pt(-abs(t), df)",
            "print(cbind(estimates, errors, t, p))",
        ]
    return lines + _prediction(plan) if plan.predicts else lines


def _without_lm(plan: Plan) -> list[str]:
    intercept = plan.analysis.fit.intercept
    lines = [
        *plan.remarks,
        f"model <- model.frame({plan.formula()}, d)",
        "X <- model.matrix(terms(model), model); response <- model.response(model)",
    ]
    if plan.surface.method == "by hand":
        lines.append(f"estimates <- c({plan.coefficients()})  # as set by hand")
    else:
        slopes = "scale(X[, -1, drop = FALSE], scale = FALSE)" if intercept else "X"
        lines += [
            f"lambda <- {plan.surface.penalty!r}; Z <- {slopes}",
            f"spread <- sqrt(colSums(Z^2) / (nrow(Z){' - 1' if intercept else ''}))",
            "spread[spread == 0] <- Inf; s <- svd(sweep(Z, 2, spread, '/'))",
            "shrink <- ifelse(s$d > 1e-10 * s$d[1], s$d / (s$d^2 + lambda), 0)",
            "estimates <- c(s$v %*% (shrink * crossprod(s$u, response))) / spread",
        ]
        if intercept:
            lines.append("estimates <- c(mean(response - X %*% c(0, estimates)), estimates)")
    return [
        *lines,
        "print(setNames(estimates, colnames(X)))",
        "print(sum((response - X %*% estimates)^2))",
    ]


def _prediction(plan: Plan) -> list[str]:
    values = ", ".join(f"{name} = {value}" for name, value in plan.new_values(R.quote))
    if plan.cluster is None:
        lines = [
            f'{k} <- predict(fit, new, interval = "{k}")' for k in ("confidence", "prediction")
        ]
    else:
        lines = [
            "at <- model.matrix(delete.response(terms(fit)), new, xlev = fit$xlevels)",
            "variance <- c(at %*% covariance %*% t(at)); reach <- c(0, -1, 1) * qt(0.975, df)",
            "confidence <- predict(fit, new) + reach * sqrt(variance)",
            "prediction <- predict(fit, new) + reach * sqrt(variance + sigma(fit)^2)",
        ]
    return [f"new <- data.frame({values})", *lines, "print(confidence); print(prediction)"]
