import { GatewayService, Health, type Replica, type ServiceStatus } from "@puzzled/api/gateway";
import type { JSX } from "preact";
import { endpoint } from "../api/clients.js";
import { curlCall } from "../api/curl.js";
import { CommandPanel } from "../ui/command-panel.js";
import { counted, sentence, whole } from "../ui/format.js";
import { Icon } from "../ui/icons.js";
import { FailureNotice, Figures, type Standing, StatusLine } from "../ui/panels.js";
import { HISTORY_LENGTH, useStatusHistory } from "./use-status-history.js";

const HEALTH: Record<Health, Standing> = {
  [Health.UNSPECIFIED]: { tone: "plain", title: "Not checked yet" },
  [Health.SERVING]: { tone: "good", title: "Serving" },
  [Health.NOT_SERVING]: { tone: "busy", title: "Shutting down" },
  [Health.UNREACHABLE]: { tone: "bad", title: "Unreachable" },
};

const SERVICES: Partial<Record<string, { icon: "jigsaw" | "constraints" | "knight"; api: string }>> = {
  jigsaw: { icon: "jigsaw", api: "puzzled.jigsaw.v1.JigsawService" },
  csp: { icon: "constraints", api: "puzzled.csp.v1.CspService" },
  knight: { icon: "knight", api: "puzzled.knight.v1.KnightService" },
};

function ReplicaRow({ replica, past }: { replica: Replica; past: Health[] }): JSX.Element {
  const { tone, title } = HEALTH[replica.health] ?? HEALTH[Health.UNSPECIFIED];
  const checks = [...Array<Health>(HISTORY_LENGTH - past.length).fill(Health.UNSPECIFIED), ...past];
  return (
    <li>
      <div class="row">
        <code>{replica.address}</code>
        <span class={`badge ${tone}`}>{title}</span>
      </div>
      <div class="history" aria-hidden="true">
        {checks.map((health, at) => (
          <span key={at} class={HEALTH[health]?.tone} />
        ))}
      </div>
      {replica.detail && <p class="hint">{sentence(replica.detail)}</p>}
      <Figures figures={{ "Running now": whole(replica.activeCalls), "Calls in all": whole(replica.totalCalls) }} />
    </li>
  );
}

function ServiceCard({ service, history }: { service: ServiceStatus; history: ServiceStatus[][] }): JSX.Element {
  const { name, replicas, serving } = service;
  const healthy = replicas.filter(({ health }) => health === Health.SERVING).length;
  const pastOf = ({ address }: Replica): Health[] =>
    history.map((services) => {
      const then = services.find((each) => each.name === name)?.replicas.find((each) => each.address === address);
      return then?.health ?? Health.UNSPECIFIED;
    });
  return (
    <article class="card service" aria-label={name}>
      <header>
        <Icon name={SERVICES[name]?.icon ?? "services"} />
        <h2>{name}</h2>
        <code>{SERVICES[name]?.api}</code>
      </header>
      <StatusLine
        tone={serving ? "good" : "bad"}
        title={serving ? "Up" : "Down"}
        detail={
          replicas.length === 0
            ? "No replica is known."
            : `${healthy} of ${counted(replicas.length, "replica")} serving.`
        }
      />
      <ul>
        {replicas.map((replica) => (
          <ReplicaRow key={replica.address} replica={replica} past={pastOf(replica)} />
        ))}
      </ul>
    </article>
  );
}

export function ServicesView({ visible }: { visible: boolean }): JSX.Element {
  const { history, failure, retry } = useStatusHistory(visible);
  return (
    <>
      <header>
        <h1>Services</h1>
        <p>The replicas behind this gateway, checked every second.</p>
      </header>
      <FailureNotice failure={failure}>
        {failure?.needsToken && (
          <button type="button" onClick={retry}>
            Enter a token
          </button>
        )}
      </FailureNotice>
      <div class="service-list">
        {!failure &&
          history.at(-1)?.map((service) => <ServiceCard key={service.name} service={service} history={history} />)}
      </div>
      <CommandPanel commands={[curlCall(endpoint(), GatewayService.method.getStatus, {})]} />
    </>
  );
}
