import { EMBEDDED_ID, type Embedded } from "../../server/src/protocol/view-model/embedded";
import { App } from "./app";
import { EditorHost } from "./editor-host";
import { FileHost } from "./file-host";
import "./styles/canvas.css";
import "./styles/changes.css";
import "./styles/connectors.css";
import "./styles/controls.css";
import "./styles/details.css";
import "./styles/graph.css";
import "./styles/theme.css";

const embedded = document.getElementById(EMBEDDED_ID)?.textContent;
new App(embedded ? new FileHost(JSON.parse(embedded) as Embedded) : new EditorHost()).start();
