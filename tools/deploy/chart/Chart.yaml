apiVersion: v2
name: puzzled
description: The puzzled gateway and its jigsaw, constraint and knight services
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.25.0-0"
