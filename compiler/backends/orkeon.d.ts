// What a crew.ork.ts can call. Only editors read this file.

interface OrkeonAgent { readonly kind: "agent" }
interface OrkeonTask { readonly kind: "task" }
interface OrkeonCrew { readonly kind: "crew" }

interface OrkeonDeliverable {
  /** A virtual path, such as /output/digest.md. */
  path: string;
  /** Who writes the file: the runner, from the last answer, or the agent, with a tool. */
  source?: "final_message" | "structured_output" | "tool_call" | "none";
  format?: "markdown" | "json" | "text";
  /** A JSON Schema, as text. */
  schemaInline?: string;
  schemaPath?: string;
}

interface OrkeonAgentBuilder {
  name(key: string): this;
  role(role: string): this;
  goal(goal: string): this;
  backstory(backstory: string): this;
  tools(names: string[]): this;
  allowDelegation(allowed?: boolean): this;
  maxIterations(turns: number): this;
  build(): OrkeonAgent;
}

interface OrkeonTaskBuilder {
  name(key: string): this;
  /** The virtual paths that it names are the task's inputs. {name} stands for a variable. */
  description(description: string): this;
  expectedOutput(expected: string): this;
  agent(agent: OrkeonAgent): this;
  /** Run after this task, and see its output. */
  withContext(task: OrkeonTask): this;
  withContexts(tasks: OrkeonTask[]): this;
  tools(names: string[]): this;
  deliverable(deliverable: OrkeonDeliverable): this;
  build(): OrkeonTask;
}

interface OrkeonCrewBuilder {
  name(name: string): this;
  goal(goal: string): this;
  process(process: "sequential" | "parallel" | "hierarchical"): this;
  verbose(on?: boolean): this;
  memory(on?: boolean): this;
  manager(agent: OrkeonAgent): this;
  withAgent(agent: OrkeonAgent): this;
  withAgents(agents: OrkeonAgent[]): this;
  withTask(task: OrkeonTask): this;
  withTasks(tasks: OrkeonTask[]): this;
  build(): OrkeonCrew;
}

declare function agentBuilder(): OrkeonAgentBuilder;
declare function taskBuilder(): OrkeonTaskBuilder;
declare function crewBuilder(): OrkeonCrewBuilder;

/** The script ends by assigning globalThis.crew. */
declare var crew: OrkeonCrew;
