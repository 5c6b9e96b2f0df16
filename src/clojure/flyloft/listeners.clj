(ns flyloft.listeners
  "Opens extra ports with the host's own Jetty. Its namespace is named after its version, so it is
  looked up and never required."
  (:require [clojure.string :as str]
            [clojure.walk :as walk]
            [puppetlabs.trapperkeeper.services.protocols.filesystem-watch-service :as watch])
  (:import (flyloft.listen Listener)))

(defn- jetty [function]
  (or (some #(some-> (find-ns (symbol (str "puppetlabs.trapperkeeper.services.webserver." % "-core")))
                     (ns-resolve function))
            ["jetty" "jetty10" "jetty9"])
      (throw (IllegalStateException. (str "This Puppet Server's Jetty service lacks " function)))))

(defn- only-server [context]
  (some (fn [[k servers]] (when (str/ends-with? (name k) "-servers") (:default servers))) context))

(defn open!
  "Returns the running server. With a watch service, it follows its CRL file as the host's port does."
  [^Listener listener handler watch-service]
  (try
    (let [config (walk/keywordize-keys (into {} (.webserver listener)))
          context (doto ((jetty 'init!) {} config)
                    ((jetty 'add-ring-handler!) handler "/" {}))
          server (only-server ((jetty 'start!) context config))]
      (when-let [tls (and watch-service (:ssl-context-factory @(:state server)))]
        ((jetty 'reload-crl-on-change!) tls (watch/create-watcher watch-service {:recursive false})))
      server)
    (catch Exception e
      (throw (.failure listener e)))))

(defn close! [server]
  ((jetty 'shutdown) server))
