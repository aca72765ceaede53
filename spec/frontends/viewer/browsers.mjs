// Starts the browsers. They open only local files, and are kept from the network altogether.
import { createRequire } from "node:module";

const { CHROMIUM, FIREFOX, PUPPETEER } = process.env;
const puppeteer = createRequire(import.meta.url)(PUPPETEER);

const SETTINGS = {
  chromium: {
    executablePath: CHROMIUM,
    pipe: true,
    args: [
      // Its sandbox cannot start as root, or in most containers.
      "--no-sandbox",
      "--enable-unsafe-swiftshader",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-quic",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND",
    ],
  },
  firefox: {
    browser: "firefox",
    executablePath: FIREFOX,
    headless: false,
    extraPrefsFirefox: {
      "webgl.force-enabled": true,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "datareporting.healthreport.uploadEnabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "datareporting.usage.uploadEnabled": false,
      "toolkit.telemetry.enabled": false,
      "app.normandy.enabled": false,
      "dom.push.connection.enabled": false,
    },
  },
};

export function launch(name) {
  if (!SETTINGS[name].executablePath)
    throw new Error(`${name} is missing. Run 'make setup-frontends', or set ${name.toUpperCase()}.`);
  return puppeteer.launch({ ...SETTINGS[name], timeout: 120000 });
}
