import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

// A statement's headings sit beneath the page's own. An image would call on another host, so its text stands in.
const components: Components = {
  h1: "h3",
  h2: "h3",
  h3: "h4",
  img: ({ alt }) => <em>{alt}</em>,
  input: ({ checked }) => (checked ? "☑" : "☐"),
  a: ({ href, children }) =>
    href ? (
      <a href={href} target="_blank" rel="noreferrer nofollow">
        {children}
      </a>
    ) : (
      children
    ),
};

/** Untrusted Markdown. HTML within it is shown as text, and only links of safe protocols are kept. */
export function Markdown({ title, children }: { title?: string; children: string }) {
  // A statement often opens with its title, which the page shows already.
  const [first = ""] = children.split("\n", 1);
  const text = first.trim() === `# ${title}` ? children.slice(first.length) : children;
  return (
    <div className="prose">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={components}>
        {text}
      </ReactMarkdown>
    </div>
  );
}
