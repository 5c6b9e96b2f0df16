(ns flyloft.idle
  "Lends Flyloft a JRuby that no request wants, or a moment in which none is at work."
  (:require [flyloft.ring :as ring]
            [puppetlabs.services.jruby-pool-manager.jruby-core :as jruby-core]
            [puppetlabs.services.jruby-pool-manager.jruby-schemas :as jruby-schemas]
            [puppetlabs.services.protocols.jruby-metrics :as jruby-metrics]
            [puppetlabs.services.protocols.jruby-puppet :as jruby-puppet]
            [puppetlabs.services.request-handler.request-handler-core :as request-handler])
  (:import (flyloft.catalog IdleJRubies)
           (flyloft.deploy Compilers)
           (flyloft.http Request)
           (java.util Optional)
           (java.util.concurrent TimeoutException)))

(defn- catalog-request [^Request request instance]
  (let [client (.client request)]
    {:request-method :post
     :uri (.path request)
     :query-string (.query request)
     :headers (into {} (.headers request))
     :content-type (.mediaType request)
     :body (.body request)
     :remote-addr (.address client)
     :authorization {:name (.name client)
                     :authenticated (.authenticated client)
                     :certificate (.certificate client)}
     :include-code-id? true
     :jruby-instance (:jruby-puppet instance)}))

(defn- ask-if-idle [pool handler request]
  (let [reason :flyloft-background
        callbacks (jruby-core/get-event-callbacks pool)
        impatient (assoc-in pool [:config :borrow-timeout] 0)]
    (when-let [instance (jruby-core/borrow-from-pool-with-timeout impatient reason callbacks)]
      (try
        (when (jruby-schemas/jruby-instance? instance)
          (ring/ring->response (handler (catalog-request request instance))))
        (finally
          (jruby-core/return-to-pool pool instance reason callbacks))))))

(defn jrubies ^IdleJRubies [jruby-service metrics-service current-code-id]
  (let [pool (jruby-puppet/get-pool-context jruby-service)
        waiting (:requested-instances (jruby-metrics/get-metrics metrics-service))
        handler (request-handler/jruby-request-handler {} current-code-id)]
    (reify IdleJRubies
      (size [_] (int (get-in pool [:config :max-active-instances])))
      (idle [_] (int (if (empty? @waiting) (jruby-puppet/free-instance-count jruby-service) 0)))
      (askIfIdle [_ request] (Optional/ofNullable (ask-if-idle pool handler request))))))

(defn compilers ^Compilers [jruby-service]
  (reify Compilers
    (whileIdle [_ patience work]
      (let [pool (jruby-puppet/get-pool-context jruby-service)
            ;; The host's metrics accept a lock for no other reason.
            reason {:type :master-code-sync :lock-request-id (str (java.util.UUID/randomUUID))}]
        (try
          (jruby-core/with-lock-with-timeout pool (.toMillis patience) reason (.run work))
          true
          (catch TimeoutException _ false))))
    (flush [_ environment] (jruby-puppet/mark-environment-expired! jruby-service environment))))
