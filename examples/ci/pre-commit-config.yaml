# Save as .pre-commit-config.yaml. The tools must be on PATH.
repos:
  - repo: local
    hooks:
      - id: scene-validate
        name: scene-validate
        language: system
        entry: scene-validate
        files: (?i)\.(glb|gltf|fbx|obj|dae|ply|stl|3mf|hw)$
        # One process checks the files on all cores.
        require_serial: true
