// The form of questions about the student. A skipped question has the answer "".

const questions = [...document.querySelectorAll("[data-question]")];

export const hasQuestions = questions.length > 0;

export function readAnswers() {
  return Object.fromEntries(questions.map((question) => [
    question.dataset.question,
    question.querySelector(":checked, [pattern]")?.value.trim() ?? "",
  ]));
}

export function showAnswers(answers) {
  for (const question of questions) {
    const answer = answers[question.dataset.question];
    for (const input of question.querySelectorAll("input")) {
      if (input.type === "radio") input.checked = input.value === answer;
      else check(Object.assign(input, { value: answer ?? "" }));
    }
  }
}

/** The server would refuse the whole run for a bad number, so it is caught before the tapping. */
function check(input) {
  const [lowest, highest] = [input.dataset.lowest, input.dataset.highest].map(Number);
  const number = Number(input.value.replace(",", "."));
  let problem = "";
  if (input.validity.patternMismatch) problem = "Enter one number, written like 1500 or 1.5.";
  else if (number < lowest || number > highest) {
    problem = `Enter a number from ${lowest} to ${highest}.`;
  }
  input.setCustomValidity(problem);
}

document.addEventListener("input", ({ target }) => target.pattern && check(target));
