/** What the user says after the task, which is turn 1. */
export type Conversation = ScriptedConversation | PlayedConversation;

export interface ScriptedConversation {
  laterTurns: string[];
}

export interface PlayedConversation {
  /** The description of the user whom a model plays. */
  persona: string;
  /** The task counts as one. */
  mostTurns: number;
  /** The scenario's own Prompt, without what a harness puts ahead of it, which no user would see. */
  opening: string;
  model?: string;
  url?: string;
}

export interface Message {
  role: 'user' | 'assistant';
  content: string;
}

export function mostTurnsOf(conversation: Conversation | undefined): number {
  if (!conversation) return 1;
  return 'persona' in conversation ? conversation.mostTurns : conversation.laterTurns.length + 1;
}
