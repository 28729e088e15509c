import type { Context } from "preact";
import type { GameView, View } from "#view";

/** The rest is made by Screen in screen.js, which is older than the type check. */
export type Playing = { view: View; game: GameView; umpire: boolean } & Record<string, any>;

export const Play: Context<Playing>;
export function usePlay(): Playing;
