;; `lein repl` opens the shim in src/clojure on the class path of a real Puppet Server.
;; Maven builds the jar. This file resolves nothing from the network.
(require '[clojure.java.io :as io]
         '[clojure.java.shell :as shell]
         '[clojure.string :as str]
         '[clojure.xml :as xml])

(def root (.getParentFile (.getAbsoluteFile (io/file *file*))))

(def pom (xml/parse (io/file root "pom.xml")))

(defn from-pom [tag]
  (->> (:content pom) (filter #(= tag (:tag %))) first :content first))

(defn host-and-flyloft-jars []
  (let [{:keys [exit out err]} (shell/sh (str (io/file root "bin/demo")) "classpath")]
    (when-not (zero? exit)
      (throw (ex-info err {:exit-code exit})))
    (str/split (str/trim out) #":")))

(defproject flyloft #=(eval (from-pom :version))
  :description ~(from-pom :description)
  :source-paths ["src/clojure"]
  :test-paths []
  :resource-paths ~(into ["resources"] (host-and-flyloft-jars))
  :target-path "target/lein"
  :offline? true
  ;; Debian's Leiningen brings nREPL in this repository. Clojure itself is the host's.
  :local-repo "/usr/share/maven-repo"
  :exclusions [org.clojure/clojure]
  :injections [(require 'flyloft.service)]
  ;; The built-in task downloads its terminal client, which Debian lacks. nREPL has one of its own.
  :aliases {"repl" ["trampoline" "run" "-m" "nrepl.cmdline" "--interactive"]})
