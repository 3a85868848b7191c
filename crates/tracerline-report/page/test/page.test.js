// One process, so that the tests share one browser.
import "./pictures.js";
import "./verdicts.js";
import "./using.js";
