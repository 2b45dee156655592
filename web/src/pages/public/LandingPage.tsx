import { Check, X } from "lucide-react";
import { Link } from "react-router";
import { LANGUAGES, languageTitle } from "../../lib/languages";
import { LinkButton } from "../../ui/Button";
import { ScoreRing } from "../../ui/Figures";
import { Stamp } from "../../ui/Stamp";
import "./landing.css";

const uses = [
  {
    audience: "For people who choose or train models",
    title: "Measure models on code",
    points: [
      "Run a challenge, or a whole suite, against OpenAI, Anthropic, Gemini, Groq or Ollama.",
      "Read a leaderboard with confidence intervals, and see whether a difference is real.",
      "Open any sample: its code, each test, the raw output, timings and tokens.",
      "Use the same grader as a reward function, or in place of Judge0.",
    ],
  },
  {
    audience: "For people who hire",
    title: "Assess candidates fairly",
    points: [
      "Candidates get a real editor, their own test input, and drafts that survive a lost connection.",
      "The server owns the clock, the hidden cases and the score.",
      "A dossier shows flags at their lines, a replay, and matches with other answers and with models.",
      "Signals inform a person. They never change a score.",
    ],
  },
];

const steps = [
  ["Define", "Write a statement and real tests, or import HumanEval, MBPP, Exercism or an ICPC package."],
  ["Solve", "A model generates an answer, or a candidate writes one."],
  ["Confine", "The code runs in a fresh box with no network, under limits of time and memory."],
  ["Judge", "Every test gets a verdict. Early exits and forged output earn nothing."],
];

const exampleTests = [
  ["splits evenly", true],
  ["keeps every cent", true],
  ["one diner pays it all", true],
  ["refuses zero diners", false],
] as const;

function ExampleResult() {
  return (
    <figure className="specimen">
      <figcaption className="row spread">
        <span className="eyebrow">An example result</span>
        <Stamp>WRONG_ANSWER</Stamp>
      </figcaption>
      <div className="outcome">
        <ScoreRing score={75} />
        <ul className="stack tight bare-list">
          {exampleTests.map(([name, passed]) => (
            <li key={name} className="row" data-tone={passed ? "good" : "bad"}>
              {passed ? <Check className="toned" aria-label="Passed" /> : <X className="toned" aria-label="Failed" />}
              {name}
            </li>
          ))}
        </ul>
      </div>
      <pre>{"split_bill(100, 0)\nexpected  ValueError\nactual    ZeroDivisionError"}</pre>
    </figure>
  );
}

export function LandingPage() {
  return (
    <div className="landing">
      <title>assay · Does this code work?</title>
      <div className="stone">
        <section className="hero">
          <div>
            <h1>
              Does this code <em>work?</em>
            </h1>
            <p>
              assay runs it against real tests, in a sandbox, and shows you the evidence. The author can be a model or a
              candidate. The yardstick never moves.
            </p>
            <div className="row">
              <LinkButton look="primary large" to="/signup">
                Create an account
              </LinkButton>
              <LinkButton look="large" to="/login">
                Sign in
              </LinkButton>
            </div>
            <p className="eyebrow">{LANGUAGES.map(languageTitle).join(" · ")}</p>
          </div>
          <ExampleResult />
        </section>
      </div>
      <div className="uses">
        {uses.map(({ audience, title, points }) => (
          <section key={title} className="stack">
            <p className="eyebrow">{audience}</p>
            <h2>{title}</h2>
            <ul className="ruled">
              {points.map((point) => (
                <li key={point}>{point}</li>
              ))}
            </ul>
          </section>
        ))}
      </div>
      <section className="method">
        <h2>One method for both</h2>
        <ol>
          {steps.map(([title, text]) => (
            <li key={title}>
              <h3>{title}</h3>
              <p className="muted">{text}</p>
            </li>
          ))}
        </ol>
      </section>
      <p className="colophon muted small">
        assay is open source, and runs on your own machine. Everything here is also in <Link to="/docs">the API</Link>.
      </p>
    </div>
  );
}
