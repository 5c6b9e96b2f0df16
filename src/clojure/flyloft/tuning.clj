(ns flyloft.tuning
  "Changes to how the host does its own work. Each is skipped on a host that lacks its var."
  (:import (flyloft.config Settings)
           (flyloft.host Tuning)
           (java.util.function Function)))

(defonce ^:private originals (atom {}))

(defn- wrap!
  "Wraps the var's original value, however often a reload comes here."
  [var-name wrap]
  (when-let [target (and (find-ns (symbol (namespace var-name))) (find-var var-name))]
    (swap! originals update target #(or % @target))
    (alter-var-root target (constantly (wrap (@originals target))))))

(defn- once-per-certificate [f]
  (let [^Function remembered (Tuning/memoize (reify Function (apply [_ certificate] (f certificate))))]
    (fn [certificate] (.apply remembered certificate))))

(defn- without-session-tickets
  "A TLS 1.3 ticket can follow a short response. Ruby then takes the socket for readable, and waits
  30 seconds for data. Agents never resume, and the JDK makes no ticket that would outlast a week."
  [ssl-context-factory]
  (fn [& arguments]
    (doto (apply ssl-context-factory arguments)
      (.setSslSessionTimeout (int (inc (* 7 24 60 60)))))))

(defn apply! [^Settings settings]
  (Tuning/chooseTlsProvider settings)
  (doseq [jetty ["jetty9" "jetty10" "jetty"]]
    (wrap! (symbol (str "puppetlabs.trapperkeeper.services.webserver." jetty "-core") "ssl-context-factory")
           without-session-tickets))
  ;; The host works these out again for each request.
  (let [tuned? (.flag settings "tuning.host-middleware")]
    (doseq [[var-name remember] {'puppetlabs.i18n.core/available-locales memoize
                                 'puppetlabs.ssl-utils.core/get-extensions once-per-certificate
                                 'puppetlabs.ssl-utils.core/get-cn-from-x509-certificate once-per-certificate}]
      (wrap! var-name (if tuned? remember identity)))))
