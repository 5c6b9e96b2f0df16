(ns flyloft.ca-service
  "Takes the place of the stock CA service."
  (:require [clojure.string :as str]
            [flyloft.ring :as ring]
            [puppetlabs.puppetserver.certificate-authority :as stock]
            [puppetlabs.puppetserver.ringutils :as ringutils]
            [puppetlabs.services.protocols.ca :refer [CaService]]
            [puppetlabs.trapperkeeper.core :refer [defservice]]
            [puppetlabs.trapperkeeper.internal :as trapperkeeper]
            [puppetlabs.trapperkeeper.services :refer [service-context]]
            [ring.util.codec :as codec])
  (:import (flyloft.ca CaServer)
           (flyloft.host Flyloft)
           (java.util Optional)
           (java.util.function Function)))

;; `puppetserver ca` chooses its routes by this, so it is the version whose API is served.
(def ^:private api-level "8.7.0")

(defn- refusing-revoked [^CaServer ca handler]
  (let [refusal #(when % (.orElse (.refusal ca %) nil))]
    (fn [{peer :ssl-client-cert {client :certificate} :authorization :as request}]
      (if-let [response (or (refusal peer) (when-not (identical? peer client) (refusal client)))]
        (ring/response->ring response)
        (handler request)))))

(defn- first-by-grants
  "On the status routes, a token or an allow-listed certificate is judged by its grants, and so passes
  auth.conf as a call of the API does. No rule could open them alone, as it would under the stock CA too."
  [handler ca authorize ^Function by-grants]
  (let [identify (authorize identity)
        answer (refusing-revoked ca #(some-> (.orElse ^Optional (.apply by-grants (ring/ring->request %)) nil)
                                             ring/response->ring))]
    (fn [{:keys [uri] :as request}]
      (let [client (when (str/starts-with? uri "/puppet-ca/v1/certificate_status")
                     (:authorization (identify (assoc request :uri "/flyloft/api/v1/certificates"))))]
        (or (when client (answer (assoc request :authorization client)))
            (handler request))))))

(defn- own-extensions [csr-attributes]
  (into {} (map (juxt :oid :value)) (stock/create-csr-attrs-exts csr-attributes)))

(defn- reload-host
  "Queues what HUP would."
  []
  (trapperkeeper/restart-tk-apps @trapperkeeper/tk-apps))

(defservice flyloft-ca-service
  CaService
  [[:FlyloftService get-flyloft]
   [:PuppetServerConfigService get-config]
   [:WebserverService add-ring-handler]
   [:AuthorizationService wrap-with-authorization-check]
   [:StatusService register-status]]
  (init [_ context]
    (let [{:keys [puppetserver certificate-authority]} (get-config)
          ca (.startCa ^Flyloft (get-flyloft) (own-extensions (:csr-attributes puppetserver)) reload-host)
          oid-map (stock/get-oid-mappings (:trusted-oid-mapping-file puppetserver))
          authorize #(wrap-with-authorization-check % {:oid-map oid-map})
          mount (fn [path options handler]
                  (-> (refusing-revoked ca handler)
                      (ringutils/wrap-with-trapperkeeper-or-client-whitelist-authorization
                       authorize
                       "/puppet-ca/v1/certificate_status"
                       (:certificate-status certificate-authority))
                      (first-by-grants ca authorize (.certificateStatus ^Flyloft (get-flyloft)))
                      (ringutils/wrap-with-puppet-version-header (:puppet-version puppetserver))
                      (add-ring-handler path options)))
          answer #(ring/response->ring (.handle ^CaServer ca (ring/ring->request %)))]
      (mount "/puppet-ca" {:normalize-request-uri true} answer)
      ;; Normalising would fold the double slashes that Base64 may have.
      (mount "/puppet-ca/v1/ocsp" {} #(answer (update % :uri codec/percent-decode)))
      (register-status "ca" api-level 1 (constantly {:state :running :status {}}))
      (assoc context :auth-handler #(authorize (refusing-revoked ca %)))))
  (stop [_ context]
    (dissoc context :auth-handler))
  (get-auth-handler [this]
    (:auth-handler (service-context this)))
  ;; init has written these files, and the CA keeps them current.
  (initialize-master-ssl! [_ _settings _certname])
  (retrieve-ca-cert! [_ _localcacert])
  (retrieve-ca-crl! [_ _hostcrl]))
