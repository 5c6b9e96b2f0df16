(ns flyloft.tuning
  "Changes to how the host does its own work. Each is skipped on a host that lacks its var."
  (:require [flyloft.shortcuts :as shortcuts])
  (:import (flyloft.config Settings)
           (flyloft.host Tuning)))

(defonce ^:private originals (atom {}))

(defn- wrap!
  "Wraps the var's original value, however often a reload comes here."
  [var-name wrap]
  (when-let [target (and (find-ns (symbol (namespace var-name))) (find-var var-name))]
    (swap! originals update target #(or % @target))
    (alter-var-root target (constantly (wrap (@originals target))))))

(defn- webserver [ns-name var-name]
  (symbol (str "puppetlabs.trapperkeeper.services.webserver." ns-name) var-name))

(defn- without-sessions
  "A TLS 1.3 ticket can follow a short response. Ruby then takes the socket for readable, and waits
  30 seconds for data. Agents never resume, and the JDK makes no ticket that would outlast a week.
  It would still keep the last 20,480 sessions, each with its certificates."
  [ssl-context-factory]
  (fn [& arguments]
    ;; Under TLS 1.2 the JDK would promise the ticket that it does not make, and OpenSSL would hang up.
    (System/setProperty "jdk.tls.server.enableSessionTicketExtension" "false")
    (doto (apply ssl-context-factory arguments)
      (.setSslSessionTimeout (int (inc (* 7 24 60 60))))
      (.setSslSessionCacheSize (int 256)))))

(defn- all-shortcuts []
  (cond-> {'puppetlabs.comidi/wrap-with-route-metadata shortcuts/agent-routes-first
           'puppetlabs.i18n.core/available-locales memoize
           'puppetlabs.i18n.core/get-bundle memoize
           'puppetlabs.i18n.core/locale-negotiator shortcuts/only-with-a-language
           'puppetlabs.ssl-utils.core/get-extensions shortcuts/once-per-object
           'puppetlabs.ssl-utils.core/get-cn-from-x509-certificate shortcuts/once-per-object
           'puppetlabs.trapperkeeper.authorization.ring-middleware/add-authinfo shortcuts/once-per-client
           'puppetlabs.trapperkeeper.authorization.rules/allowed? shortcuts/matching-rule-first}
    (find-ns 'puppetlabs.trapperkeeper.services.webserver.jetty9-core)
    (assoc (webserver "normalized-uri-helpers" "handler-maybe-wrapped-with-normalized-uri")
           (requiring-resolve 'flyloft.jetty9/plain-paths-first)
           (webserver "jetty9-core" "gzip-handler")
           (requiring-resolve 'flyloft.jetty9/sparing-small-bodies))))

(defn apply! [^Settings settings]
  (Tuning/chooseTlsProvider settings)
  (doseq [jetty ["jetty9-core" "jetty10-core" "jetty-core"]]
    (wrap! (webserver jetty "ssl-context-factory") without-sessions))
  (when (find-ns 'puppetlabs.trapperkeeper.services.webserver.jetty9-core)
    (wrap! 'ring.util.servlet/build-request-map (requiring-resolve 'flyloft.jetty9/hiding-challenges)))
  (let [tuned? (.flag settings "tuning.host-middleware")]
    (doseq [[var-name shortcut] (all-shortcuts)]
      (wrap! var-name (if tuned? shortcut identity)))))
