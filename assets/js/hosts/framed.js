// The explorer in an iframe of someone's Dash app. It leaves the browser's history alone.

import { mountEmbedding } from "../explorer/embedding.js";
import { start } from "../explorer/start.js";
import { http } from "./http.js";

const page = start(http);
mountEmbedding(page, parent);
page.load(location.search);
