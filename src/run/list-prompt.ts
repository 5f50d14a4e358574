import { paragraphs } from './prompts.js';

const EXAMPLE = `\`\`\`yaml
introduction: |
  What every task needs to know: the goal, the conventions, and what must stay as it is.
tasks:
  - id: parser
    title: Accept quoted items in parseList
    task: |
      In src/list.js, make parseList take "a, b" in quotes as one item.
      Add cases for it to test/list.test.js. They fail before the change, and pass after it.
  - id: writer
    title: Quote items in formatList
    needs: [parser]
    task: |
      In src/list.js, make formatList quote an item that holds a comma.
      Test in test/list.test.js that parseList reads its output back.
\`\`\``;

/** The ground rules of a run of `backlog plan`. */
export const LIST_RULES = paragraphs(
  'Do not do this work. Explore the project, and turn the goal or the notes above into a list of tasks for other agents. Leave out nothing that they ask for.',
  "Chaperone supervises this run and judges every tool call. You may only read: with the tools that read and search files, and with plain commands such as ls, cat, grep, find, git log and git diff. Every other call is denied, running the project's tests or scripts included, and so is reading secrets. Nobody is watching, so decide for yourself.",
  [
    'Each task goes to a new agent, which sees only the introduction, that task and the committed project. Tasks run side by side, and each is merged once the checks pass. So:',
    '- Keep each task small, as one commit, and name the files that it concerns.',
    "- Each task must leave the project's checks passing. A test belongs in the task that makes it pass.",
    '- Say in each task how to test it.',
    '- Give `needs` where a task builds on another, or where both touch the same code.',
    '- A task has only the keys `id`, `title`, `task` and `needs`. It cannot set a check or any other setting.',
    '- Write the text as a block with `|`. Name a secret by its variable, and never by its value.',
  ].join('\n'),
  'In your last message, list what you assumed or left out under the line `NOTES:`, or write `NOTES: none`. Then end the message with the whole list, in one fenced YAML block. Chaperone checks it and writes the file. This is its form:',
  EXAMPLE,
  'If nothing is left to do, or only a person can make a choice that the list depends on, give no list. End with `STATUS: blocked` followed by your question or reason. That ends the run until someone answers.',
);
