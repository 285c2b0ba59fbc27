// The changes that Show Changes draws over the graph.
import * as vscode from "vscode";
import type { ChangeOverlay } from "../../../server/src/protocol/view";

export interface OverlaySource {
  /** The URI of the project's folder. */
  readonly project: string;
  /** Called at once, and again after each analysis of the project until the user closes the overlay. */
  readonly load: () => Promise<ChangeOverlay>;
}

export const overlayRequests = new vscode.EventEmitter<OverlaySource>();

/** Opens the graph with changes drawn over it. */
export function showOverlay(source: OverlaySource): void {
  overlayRequests.fire(source);
}
