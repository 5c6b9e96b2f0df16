(ns flyloft.service
  "Starts and stops Flyloft with the host."
  (:require [clojure.walk :as walk]
            [flyloft.hooks :as hooks]
            [puppetlabs.trapperkeeper.core :refer [defservice]]
            [puppetlabs.trapperkeeper.services :refer [service-context]])
  (:import (flyloft.host Flyloft Host)))

(defprotocol FlyloftService
  (get-flyloft [this] "The running flyloft.host.Flyloft."))

(defservice flyloft-service
  FlyloftService
  [[:PuppetServerConfigService get-config]
   [:VersionedCodeService current-code-id]]
  (init [_ context]
    (let [flyloft (Flyloft. @hooks/bridge
                            (reify Host
                              (config [_] (walk/stringify-keys (get-config)))
                              (codeId [_ environment] (current-code-id environment))))]
      (reset! hooks/running flyloft)
      (assoc context :flyloft flyloft)))
  (start [_ context]
    (when-not @hooks/seam-used?
      (throw (IllegalStateException.
              "This Puppet Server does not route its requests as Flyloft expects")))
    context)
  (stop [_ context]
    (reset! hooks/running nil)
    (some-> ^Flyloft (:flyloft context) .close)
    (dissoc context :flyloft))
  (get-flyloft [this]
    (:flyloft (service-context this))))
