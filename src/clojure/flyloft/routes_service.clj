(ns flyloft.routes-service
  "Mounts Flyloft's own routes behind auth.conf. It is apart from flyloft-service because it needs
  the CA, which in turn needs that service."
  (:require [flyloft.ring :as ring]
            [puppetlabs.trapperkeeper.core :refer [defservice]])
  (:import (flyloft.host Flyloft)))

(defservice flyloft-routes-service
  [[:FlyloftService get-flyloft]
   [:CaService get-auth-handler]
   [:WebserverService add-ring-handler]]
  (init [_ context]
    (let [^Flyloft flyloft (get-flyloft)]
      (when (.servesMetrics flyloft)
        (add-ring-handler ((get-auth-handler) #(ring/response->ring (.metrics flyloft (ring/ring->request %))))
                          "/flyloft/metrics"
                          {:normalize-request-uri true})))
    context))
