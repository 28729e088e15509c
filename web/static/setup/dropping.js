// @ts-check
import { useEffect } from "../shared/ui.js";

/**
 * Files that are dropped anywhere on the page, one after another.
 * @param {(file: File) => Promise<unknown>} onFile
 */
export function useDroppedFiles(onFile) {
  useEffect(() => {
    /** @param {DragEvent} event */
    const accept = (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault();
    /** @param {DragEvent} event */
    async function drop(event) {
      accept(event);
      for (const file of [...(event.dataTransfer?.files ?? [])]) await onFile(file);
    }
    addEventListener("dragover", accept);
    addEventListener("drop", drop);
    return () => {
      removeEventListener("dragover", accept);
      removeEventListener("drop", drop);
    };
  }, []);
}
