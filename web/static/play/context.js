import { createContext, useContext } from "../shared/ui.js";

/** What every part of the screen may use: see Screen in screen.js. */
export const Play = createContext();
export const usePlay = () => useContext(Play);
