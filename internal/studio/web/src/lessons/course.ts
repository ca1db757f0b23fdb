// These are the types of the Go package internal/lessons.

/** A line is a paragraph, and code stands between backticks. */
export type Text = Record<"en" | "zh-CN", string>;

export interface Exercise {
  tool: "slider" | "sweep" | "probe" | "graph";
  subject: string;
  from: number;
  to: number;
  text: Text;
  line: number;
}

export interface Step {
  name: string;
  title: Text;
  body: Text;
  try: Exercise;
  marked: number[];
}

export interface Course {
  name: string;
  title: Text;
  summary: Text;
  steps: Step[];
}
