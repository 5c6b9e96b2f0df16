(ns flyloft.routes-service
  "Mounts Flyloft's own routes behind auth.conf. It is apart from flyloft-service because it needs
  the CA, which in turn needs that service."
  (:require [puppetlabs.trapperkeeper.core :refer [defservice]]))

(defservice flyloft-routes-service
  [[:FlyloftService get-flyloft]]
  (init [_ context]
    context))
